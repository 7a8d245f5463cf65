"""What only format 1 needs: facts that are bullets, the archive, stamps and the merge driver."""
