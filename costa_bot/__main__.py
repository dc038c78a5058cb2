from costa_bot.cli.main import main

raise SystemExit(main())
