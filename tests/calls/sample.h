/* A small library, for programs that are built both with it and with its loader. */
int sample_number(void);
int sample_picked(void);
int sample_use_global(void);
