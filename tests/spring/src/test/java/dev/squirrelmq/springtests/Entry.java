package dev.squirrelmq.springtests;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.UUID;

/** A row of the application's own. */
@Entity
public class Entry {
  @Id String id = UUID.randomUUID().toString();
  String note;
}
