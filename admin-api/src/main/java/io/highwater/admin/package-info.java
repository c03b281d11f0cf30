/** The admin API: REST over the controller and the brokers. It stores nothing. */
@NullMarked
package io.highwater.admin;

import org.jspecify.annotations.NullMarked;
