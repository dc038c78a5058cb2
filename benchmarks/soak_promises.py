"""Long games of tests/promises: `python -m benchmarks.soak_promises [GAMES]`. No server is used."""

import argparse
import asyncio
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.rig import environment
from costa_bot.tools.toolbox import TOOLS
from tests.promises.checks import BrokenPromiseError
from tests.promises.game import ACTIONS, Game

NOBODY_LISTENS = "http://127.0.0.1:9"


def new_game(folder: Path, seed: int) -> Game:
    isolated = environment(folder, NOBODY_LISTENS, NOBODY_LISTENS)
    os.environ.clear()
    os.environ.update({k: v for k, v in isolated.items() if not k.endswith("_TOKEN")})
    subprocess.run([sys.executable, "-m", "costa_bot", "init"], check=True, capture_output=True)
    return Game(folder / "root", seed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="?", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1, help="of the first game")
    parser.add_argument("--moves", type=int, default=400)
    parser.add_argument("--keep", type=Path, help="a new folder for each game's root and state")
    args = parser.parse_args()
    began, broken, runs = time.monotonic(), 0, 0
    unplayed = {each.name for each in (*ACTIONS, *TOOLS["all"])}
    for seed in range(args.seed, args.seed + args.games):
        with tempfile.TemporaryDirectory() as scratch:
            folder = (args.keep or Path(scratch)).resolve() / str(seed)
            folder.mkdir(parents=True)
            game = new_game(folder, seed)
            try:
                asyncio.run(game.play(args.moves))
            except BrokenPromiseError as error:
                broken += 1
                print(*error.__notes__, error, sep="\n", flush=True)
        runs += len(game.played)
        unplayed -= game.model.tried | {each.action.name for each in game.played}
    print(f"{args.games} games, {runs:,} runs, {time.monotonic() - began:.0f} s: {broken} broke")
    print(f"Never played: {', '.join(sorted(unplayed)) or 'nothing'}")
    return bool(broken)


if __name__ == "__main__":
    sys.exit(main())
