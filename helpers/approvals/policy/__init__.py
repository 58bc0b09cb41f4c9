"""Who may answer a question and until when, and how a token proves who they are."""
