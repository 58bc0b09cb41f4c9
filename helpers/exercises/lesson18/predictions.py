"""The predictions of lesson 18."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "18-mail-scanner": Prediction("How many payments are made after Sora clicks reject?", 1),
    "18-two-at-once": Prediction("How many of the two managers get the status code 200?", 1),
    "18-reject-unpaid": Prediction("Is Sora's rejection of the unpaid refund accepted?", False),
    "18-bank-calls": Prediction("How many calls does the bank get for this refund?", 2),
    "18-closed-stream": Prediction("Is the refund paid after its stream is cancelled?", False),
    "18-blocking": Prediction("Does the second call begin before the first has ended?", False),
}
