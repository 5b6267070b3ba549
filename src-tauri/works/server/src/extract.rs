//! What a route takes from a request. Unlike axum's own, these refuse with a `Problem`.

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Path, Query, Request};
use axum::http::request::Parts;
use serde::de::DeserializeOwned;

use crate::{Error, Server, bodies};

/// A JSON request body.
pub(crate) struct Body<T>(pub T);

impl<T: DeserializeOwned> FromRequest<Server> for Body<T> {
    type Rejection = Error;

    async fn from_request(request: Request, server: &Server) -> Result<Self, Error> {
        bodies::read_json(server, request).await.map(|(body, _)| Self(body))
    }
}

/// A file as a request's body, within its route's limit. It takes its share of the node's memory while it lives.
pub(crate) struct Upload(pub Bytes);

impl FromRequest<Server> for Upload {
    type Rejection = Error;

    async fn from_request(request: Request, server: &Server) -> Result<Self, Error> {
        bodies::read(server, request).await.map(Bytes::from_owner).map(Self)
    }
}

/// Parameters in the path.
pub(crate) struct InPath<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for InPath<T> {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Result<Self, Error> {
        let parsed = Path::from_request_parts(request, state).await.map(|Path(value)| value);
        from_address(request, parsed.ok()).map(Self)
    }
}

/// Parameters in the query.
pub(crate) struct InQuery<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for InQuery<T> {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Error> {
        from_address(request, Query::try_from_uri(&request.uri).ok().map(|Query(value)| value)).map(Self)
    }
}

fn from_address<T>(request: &Parts, parsed: Option<T>) -> Result<T, Error> {
    // PostgreSQL refuses a NUL in text.
    let parsed = parsed.filter(|_| !request.uri.to_string().contains("%00"));
    parsed.ok_or_else(|| Error::invalid("地址里的参数不对。请对照 /api/openapi.json 检查后重试。"))
}
