"""One module for each tool.

Its function `tool` takes an `Access`, whose `kinds` it must honour, and its docstring is what the agent reads. It
imports the stores only when called, so that the server starts quickly. It is read-only unless the module sets
`ANNOTATIONS`.
"""
