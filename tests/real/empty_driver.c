/* Enough of a driver for the loader to accept it. */
int cuDriverGetVersion(int *version) {
    *version = 13000;
    return 0;
}
