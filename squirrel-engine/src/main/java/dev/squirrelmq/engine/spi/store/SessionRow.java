package dev.squirrelmq.engine.spi.store;

import java.util.List;

/**
 * A person's session in the console.
 *
 * @param claimValues those of the person's values, such as groups, that gave a role at the sign-in
 */
public record SessionRow(String tokenHash, String person, List<String> claimValues, long endsAt) {}
