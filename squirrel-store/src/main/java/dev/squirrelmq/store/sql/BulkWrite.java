package dev.squirrelmq.store.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change of many rows that has not been sent to the database yet. */
public record BulkWrite(BulkOperation operation, List<@Nullable Object[]> rows) {}
