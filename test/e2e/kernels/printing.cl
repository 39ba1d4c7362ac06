kernel void kinds(int number)
{
    printf("%d|%5u|%-4x|%ld|%c|%s|%.2f|%%\n", -number, number, number, 1L << 40, 'q', "a b", 2.5f);
    printf("%v4hld %.1v2hlf %v3hhu\n", (int4)(1, 2, 3, number), (float2)(0.5f, -1.0f),
           (uchar3)(7, 8, 255));
    printf("\ttab \\ and no newline %d", number);
}

kernel void lines(int first, int count)
{
    for (int i = first; i < first + count; i++)
        printf("line %d\n", i);
}

kernel void every_item(void)
{
    printf("item <%d>\n", (int)get_global_id(0));
}
