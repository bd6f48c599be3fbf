// Built with the soname libcuda.so.1, so that the double can pass for a driver that is loaded.
int double_driver;
