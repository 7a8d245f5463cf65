"""The risk block, the policy, the gate and the judge. None of this needs GitHub."""
