int checksum(int value) { return 2 * value; }
