/** The files that each format version wrote, the command that writes them, and the test that opens them. */
package io.highwater.systemtests.formats;
