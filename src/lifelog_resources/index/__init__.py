"""The verbatim index: windows of turns in LanceDB, found by their words and by their meaning."""
