extern volatile unsigned char status, data;

static void send(const char *bytes, unsigned size) {
  for (unsigned i = 0; i < size; i++) {
    // scevd: bound 87 one byte at 115200 baud
    while (status & 1) {}
    data = bytes[i];
  }
}

int main(void) {
  // scevd: forever the main loop
  for (;;)
    send("ready\r\n", 7);
}
