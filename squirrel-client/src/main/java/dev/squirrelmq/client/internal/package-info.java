/**
 * What the client's packages share. It is not for use from outside, and may change in any release.
 */
@NullMarked
package dev.squirrelmq.client.internal;

import org.jspecify.annotations.NullMarked;
