"""A root on disk, handled as its owner would with an editor and git."""

import subprocess


class Folder:
    def __init__(self, path):
        self.path = path

    def write(self, name, content):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def configure(self, toml):
        """Adds to costa.toml. Give top-level keys before tables."""
        self.write("costa.toml", f"{self.read('costa.toml')}{toml}\n")

    def exists(self, name):
        return (self.path / name).exists()

    def files(self, pattern):
        return sorted(file.relative_to(self.path).as_posix() for file in self.path.glob(pattern))

    def git(self, *args):
        identity = ("-c", "user.name=Robin Owner", "-c", "user.email=robin@example.com")
        done = subprocess.run(["git", *identity, *args], cwd=self.path, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode().rstrip("\n")

    def commit(self, message="Edit by hand"):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message", message)

    @property
    def head(self):
        return self.git("rev-parse", "HEAD")

    @property
    def status(self):
        return self.git("status", "--porcelain")

    def hook(self, name, script):
        self.write(f".git/hooks/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)
