package dev.example;

import java.time.LocalDate;

record Order(String customer, LocalDate day) {}
