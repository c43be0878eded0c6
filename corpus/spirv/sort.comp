#version 450
// Loops that depend on data, short-circuit conditions, and structs passed by pointer.
layout(local_size_x = 1) in;
struct Entry { int key; uvec2 payload; };
layout(set = 0, binding = 0) buffer Table { Entry entries[6]; int swaps; };

void exchange(inout Entry first, inout Entry second)
{
    Entry kept = first;
    first = second;
    second = kept;
}

void main()
{
    Entry sorted[6] = entries;
    int count = 0;
    for (int i = 1; i < 6; i++) {
        int j = i;
        while (j > 0 && sorted[j - 1].key > sorted[j].key) {
            exchange(sorted[j - 1], sorted[j]);
            j--;
            count++;
        }
    }
    entries = sorted;
    swaps = count;
}
