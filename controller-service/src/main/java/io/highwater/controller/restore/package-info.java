/** Works out new metadata from a backup and from what the brokers hold. Plain rules: no file, clock or thread. */
@NullMarked
package io.highwater.controller.restore;

import org.jspecify.annotations.NullMarked;
