"""Other recognizers, run on the same recordings as tangora so that figures compare.

Each imports its library on first use, so the benchmark runs without those that it leaves out.
"""
