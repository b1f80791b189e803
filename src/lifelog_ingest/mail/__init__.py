"""Reading one mail, however it came: from a file, an mbox or an IMAP account."""
