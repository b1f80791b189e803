"""The way in: the receiver, the inbox, importers and the owner's edits."""
