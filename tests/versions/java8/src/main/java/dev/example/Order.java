package dev.example;

public class Order {
  public long id;
  public String customer;
}
