"""Where the thesaurus comes from: the user's files, the starter list and LibreOffice."""
