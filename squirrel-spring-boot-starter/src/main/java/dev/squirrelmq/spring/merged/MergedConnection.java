package dev.squirrelmq.spring.merged;

import dev.squirrelmq.App;
import dev.squirrelmq.Apps;
import dev.squirrelmq.Squirrel;
import dev.squirrelmq.SquirrelException;
import dev.squirrelmq.server.Node;
import dev.squirrelmq.spring.setup.NodeConnection;

/** A connection to the node in this process, as its admin. */
record MergedConnection(Squirrel squirrel) implements NodeConnection {
  /** Creates the app if it is missing, since nobody could have done so before the first start. */
  static MergedConnection of(Node node, String app) {
    Apps apps = node.squirrel().apps();
    try {
      apps.get(app);
    } catch (SquirrelException.NotFound e) {
      apps.put(app, App.Settings.UNLIMITED);
    }
    return new MergedConnection(node.engine().admin(app));
  }

  @Override
  public Squirrel withoutRetries() {
    return squirrel;
  }

  @Override
  public String mode() {
    return "merged";
  }
}
