// For a pass that seldom runs, and that takes longer to compile than to run. Most of that time goes
// on unrolled loops. NVIDIA's compiler has a switch for those, which others ignore.
#pragma optionNV(unroll none)

// Mesa does not unroll a loop that comes after a discard, even after this one, which never happens.
void keep_loops_rolled() {
#if THRIFTY
    if (gl_FragCoord.x < 0.0)
        discard;
#endif
}
