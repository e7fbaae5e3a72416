/** The store on MySQL and MariaDB. */
@NullMarked
package dev.squirrelmq.store.mysql;

import org.jspecify.annotations.NullMarked;
