/* The rest of the flash is the two slots: see src/slot.rs. */
MEMORY {
  FLASH : ORIGIN = 0, LENGTH = 416K
  RAM : ORIGIN = 0x20000000, LENGTH = 256K
}
