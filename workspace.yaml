load_from:
  - python_module: lifelog_assets.definitions
