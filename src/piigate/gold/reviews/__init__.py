"""The files of a review, which are read back as gold: sheets and Label Studio tasks."""
