from piigate.cli import main

raise SystemExit(main())
