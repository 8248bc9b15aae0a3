"""The thesaurus: from the user's files, the starter list and LibreOffice into the model."""
