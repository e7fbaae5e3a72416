package dev.squirrelmq.spring.datasource;

import static java.util.Objects.requireNonNull;

import dev.squirrelmq.client.internal.DaemonThreads;
import dev.squirrelmq.client.jdbc.Database;
import dev.squirrelmq.client.jdbc.DatabaseException;
import dev.squirrelmq.client.jdbc.Databases;
import dev.squirrelmq.spring.TenantDataSources;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Every database of the application: its pools, its routers' targets, and its tenants' pools. */
public final class DataSourceCatalog implements SmartInitializingSingleton {
  private static final String REMEDY =
      "Make its DataSource a bean or a target of your AbstractRoutingDataSource, or list it in a"
          + " TenantDataSources bean.";

  private final ConfigurableListableBeanFactory beans;
  private final String ownName;
  private final @Nullable DataSource primaryBean;
  private final boolean tenantsAreListed;

  /** For an opaque data source and the pool behind it, what Squirrel connects through. */
  private final Map<DataSource, DataSource> standIns =
      Collections.synchronizedMap(new IdentityHashMap<>());

  private final @Nullable DataSource primary;
  private final Databases databases;
  private volatile Map<String, DataSource> dataSources = Map.of();
  private volatile List<TenantDataSources> tenants = List.of();

  public DataSourceCatalog(ConfigurableListableBeanFactory beans, String ownName) {
    this.beans = beans;
    this.ownName = ownName;
    primaryBean = beans.getBeanProvider(DataSource.class).getIfUnique();
    tenantsAreListed = beans.getBeanNamesForType(TenantDataSources.class, false, false).length > 0;
    primary = primaryBean == null ? null : currentDatabase(primaryBean);
    databases = new Databases(this::list, primary, REMEDY);
  }

  public Databases databases() {
    return databases;
  }

  /** The only {@code DataSource} bean, or the primary one. */
  public @Nullable DataSource primaryBean() {
    return primaryBean;
  }

  public Collection<DataSource> beans() {
    return dataSourceBeans().values();
  }

  /** The database that the thread would reach through the data source; null if it has no route. */
  public @Nullable DataSource currentDatabase(DataSource dataSource) {
    DataSource core = DataSourceRouting.unwrap(dataSource);
    DataSource target;
    try {
      target = DataSourceRouting.chosenBy(DataSourceRouting.innermost(core));
    } catch (RuntimeException noTenant) {
      return null;
    }
    return target == null ? standIn(core) : currentDatabase(target);
  }

  /** The name of a database that {@link #currentDatabase} gave, which outlasts a restart. */
  public String nameOf(@Nullable DataSource database) {
    if (databases.get(database) == null) {
      databases.refresh();
    }
    Database listed = databases.get(database);
    return listed == null ? "unlisted" : listed.name();
  }

  /** Asks on another thread, since the caller's JTA transaction would change the answer. */
  public boolean primaryCommitsByItself() {
    return CompletableFuture.supplyAsync(
            () -> {
              try (Connection connection = requireNonNull(primaryBean).getConnection()) {
                return connection.getAutoCommit();
              } catch (SQLException e) {
                throw new DatabaseException("cannot use the primary DataSource", e);
              }
            },
            task -> DaemonThreads.start("squirrel-connect", task))
        .join();
  }

  /** Making the other beans any earlier could close a cycle, through a bean that publishes. */
  @Override
  public void afterSingletonsInstantiated() {
    dataSources = new TreeMap<>(beans.getBeansOfType(DataSource.class, false, true));
    tenants = List.copyOf(beans.getBeansOfType(TenantDataSources.class, false, true).values());
    // The relays' last round must come before the pools are closed.
    dataSources.keySet().forEach(name -> beans.registerDependentBean(name, ownName));
    databases.refresh();
  }

  private Map<String, DataSource> dataSourceBeans() {
    if (!dataSources.isEmpty()) {
      return dataSources;
    }
    Map<String, DataSource> made = new TreeMap<>();
    for (String name : beans.getBeanNamesForType(DataSource.class, false, false)) {
      if (beans.containsSingleton(name)) {
        made.put(name, beans.getBean(name, DataSource.class));
      }
    }
    return made;
  }

  private List<Database> list() {
    List<Database> found = new ArrayList<>();
    Map<String, DataSource> all = dataSourceBeans();
    // Routers come first, since only they know that a pool's connections are switched.
    for (boolean routers : List.of(true, false)) {
      all.forEach(
          (name, bean) -> {
            if (DataSourceRouting.routes(bean) == routers) {
              add(found, name, bean, false);
            }
          });
    }
    tenants.forEach(some -> some.all().forEach((name, pool) -> add(found, name, pool, false)));
    if (primary != null) {
      found.add(new Database("default", primary, false));
    }
    var seen = new IdentityHashMap<DataSource, Boolean>();
    return found.stream().filter(it -> seen.put(it.dataSource(), true) == null).toList();
  }

  private void add(List<Database> found, String name, DataSource dataSource, boolean switched) {
    DataSource core = DataSourceRouting.unwrap(dataSource);
    boolean switches = switched || DataSourceRouting.isOpaque(core);
    Map<String, DataSource> targets = DataSourceRouting.targets(DataSourceRouting.innermost(core));
    if (targets != null) {
      targets.forEach((key, target) -> add(found, name + "[" + key + "]", target, switches));
      return;
    }
    DataSource standIn = standIn(core);
    if (standIn != null) {
      found.add(new Database(name, standIn, switches));
    }
  }

  /** Null for an opaque router whose pools the application lists itself. */
  private @Nullable DataSource standIn(DataSource core) {
    if (!DataSourceRouting.isOpaque(core)) {
      return standIns.getOrDefault(core, core);
    }
    DataSource pool = DataSourceRouting.innermost(core);
    return pool == core && tenantsAreListed && core == primaryCore()
        ? null
        : standIns.computeIfAbsent(pool, first -> new WithoutTenant(core));
  }

  private @Nullable DataSource primaryCore() {
    return primaryBean == null ? null : DataSourceRouting.unwrap(primaryBean);
  }
}
