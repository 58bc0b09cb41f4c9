"""What the scripted model says."""


def reply(prompt: str, asked_before: int = 0) -> str:
    """Answer `prompt`, which this model has already been given `asked_before` times."""
    return f"I am the course's scripted model. You asked: {prompt}"
