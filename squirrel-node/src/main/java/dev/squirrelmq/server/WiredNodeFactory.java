package dev.squirrelmq.server;

import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The first class that {@link BundleLoader} loads, and so the root of the node's own classes. */
public final class WiredNodeFactory implements NodeFactory {
  private static final Logger log = LoggerFactory.getLogger(Node.class);

  /** For {@link BundleLoader}. */
  public WiredNodeFactory() {}

  @Override
  public List<String> settingKeys() {
    return Settings.keys();
  }

  @Override
  public Node start(Map<String, String> given, boolean sharedSettings, Options options) {
    Settings settings =
        new Settings(
            given.entrySet().stream()
                .map(
                    it -> new GivenSetting(it.getKey(), it.getValue(), it.getKey(), sharedSettings))
                .toList());
    settings
        .ignored()
        .forEach(unknown -> log.warn("{} is no setting of Squirrel's", unknown.key()));
    return WiredNode.start(settings, options);
  }
}
