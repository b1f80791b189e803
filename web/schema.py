"""Prints the server's OpenAPI schema, from which the web app's types are made."""

import json
import os
import tempfile

with tempfile.TemporaryDirectory() as folder:
    os.environ["LIFELOG_HOME"] = folder
    from lifelog_app.server import create_app
    from lifelog_resources.home import Home

    print(json.dumps(create_app(Home()).openapi()))
