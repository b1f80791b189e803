"""From the ledger to episodes and their turns."""
