/** What every REST resource shares: limits, strict reading of requests, problem details and the OpenAPI document. */
@NullMarked
package io.highwater.admin.http;

import org.jspecify.annotations.NullMarked;
