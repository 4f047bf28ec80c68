/* A Raspberry Pi Pico's. The first 256 bytes set the flash chip up. */
MEMORY {
  BOOT2 : ORIGIN = 0x10000000, LENGTH = 256
  FLASH : ORIGIN = 0x10000100, LENGTH = 2048K - 256
  RAM : ORIGIN = 0x20000000, LENGTH = 256K
}
