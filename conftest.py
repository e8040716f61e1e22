pytest_plugins = ["piigate.gating.plugin"]
