package dev.squirrelmq.spring;

import java.util.Map;
import javax.sql.DataSource;

/**
 * Lists databases that Squirrel cannot find by itself, so that it can relay their outboxes after a
 * restart. Declare one as a bean if your router keeps its pools in a map of its own. Squirrel finds
 * every {@code DataSource} bean, the targets of an {@code AbstractRoutingDataSource}, and those of
 * dynamic-datasource without it.
 */
@FunctionalInterface
public interface TenantDataSources {
  /**
   * The pool of each tenant, by a name for logs and health details. Squirrel calls this every few
   * seconds, so return the same pool for a tenant each time.
   */
  Map<String, ? extends DataSource> all();
}
