// For a pass that seldom runs, and that software GL takes longer to compile than to run. Mesa does
// not unroll a loop that comes after a discard, even after this one, which never happens.
void keep_loops_rolled() {
#if THRIFTY
    if (gl_FragCoord.x < 0.0)
        discard;
#endif
}
