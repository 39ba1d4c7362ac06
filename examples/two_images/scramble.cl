/* One source, two images. One scrambles words. The other, built with -DUNDO, restores them and adds
 * 1, so that the result shows that both ran. */
#define ROUNDS 48

#ifndef UNDO

kernel void scramble(global uint *words)
{
    uint word = words[get_global_id(0)];
    for (uint round = 0; round < ROUNDS; round++)
        word = rotate(word, 5u) + round;
    words[get_global_id(0)] = word;
}

#else

kernel void restore(global uint *words)
{
    uint word = words[get_global_id(0)];
    for (uint round = ROUNDS; round-- > 0;)
        word = rotate(word - round, 27u);
    words[get_global_id(0)] = word + 1;
}

#endif
