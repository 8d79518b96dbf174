/* The one function of bcryptprimitives.dll, for a wine that lacks it: see .ci/windows. */

int SystemFunction036(void *bytes, unsigned count); /* It is the older call for random bytes. */

__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) {
    return SystemFunction036(bytes, count) & 1;
}
