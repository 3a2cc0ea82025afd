/* A driver with one function, for any target. */
int cuDriverGetVersion(int *version) {
    *version = 13042;
    return 0;
}
