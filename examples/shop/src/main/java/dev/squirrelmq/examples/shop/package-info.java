/**
 * Three services in one code base. A Spring profile picks one; without any, all three run merged.
 */
@NullMarked
package dev.squirrelmq.examples.shop;

import org.jspecify.annotations.NullMarked;
