# Model-labelled questions, each with the symbols that answer it. A symbol inside one of those also counts.
# The 1st, 3rd, 5th... of each list are for tuning. The others are held out.
- pypi: scrapy==2.11.2
  questions:
    how is the wait between requests tuned from server latency: AutoThrottle._adjust_delay AutoThrottle._response_downloaded
    shut the crawl down when it uses too much RAM: MemoryUsage._check_limit
    compute a hash that identifies duplicate requests: fingerprint request_fingerprint RequestFingerprinter
    turn a dotted import path into the class it names: load_object
    give up on a failed request after too many attempts: get_retry_request RetryMiddleware._retry
    block pages that the site forbids crawlers to visit: RobotsTxtMiddleware.process_request_2 RobotsTxtMiddleware.process_request
    what happens on the second ctrl-c: CrawlerProcess._signal_kill
    drop the authorization header when redirected to another host: _build_redirect_request
    make thumbnails of a downloaded picture: ImagesPipeline.get_images ImagesPipeline.convert_image
    upload a file to an Amazon bucket: S3FilesStore.persist_file S3FeedStorage._store_in_thread
    how long may a cached page be used before it expires: RFC2616Policy._compute_freshness_lifetime RFC2616Policy.is_cached_response_fresh
    guess the charset of a page that does not declare one: TextResponse._body_inferred_encoding TextResponse._auto_detect_fun
    prefill a login form from the html of a page: FormRequest.from_response _get_inputs
    which submit button gets pressed: _get_clickable
    ignore links that are too many hops from the start page: DepthMiddleware
    skip addresses that are too long: UrlLengthMiddleware
    abort a download whose body exceeds the size limit: _ResponseReader.dataReceived ScrapyAgent._cb_bodyready Stream.receive_data
    send CONNECT to a proxy for https: TunnelingTCP4ClientEndpoint.requestTunnel tunnel_request_data
    email a report when the crawl is over: StatsMailer
    print pages per minute periodically: LogStats
    warn when two spiders share a name: SpiderLoader._check_name_duplicates
    find the project config file in parent directories: closest_scrapy_cfg
    make the configuration read only: BaseSettings.freeze BaseSettings.frozencopy
    decompress a truncated gzip body as far as possible: gunzip
    view the fetched page in firefox for debugging: open_in_browser
    remove username and password from an address: strip_url ReferrerPolicy.strip_url
    decide whether there is no more work left to do: ExecutionEngine.spider_is_idle
    backpressure check before taking more requests: ExecutionEngine._needs_backout Slot.needs_backout Downloader.needs_backout
    save a pending request to disk: Scheduler._dqpush Scheduler.enqueue_request
    pick the least busy domain for the next request: DownloaderAwarePriorityQueue
    cache dns lookups: CachingThreadedResolver CachingHostnameResolver
    tell html from xml or binary by sniffing the content: ResponseTypes.from_body
    write the column names as the first row: CsvItemExporter._write_headers_and_set_fields_to_export
    rotate the output file after a number of items: FeedExporter._start_new_batch FeedExporter.item_scraped
    stop after a timeout or a number of errors: CloseSpider
    check the password for the remote console: TelnetConsole.protocol
    dump what all threads are doing on a signal: StackTraceDump
    avoid fetching a file again if we got it recently: FilesPipeline.media_to_download
    what name is a downloaded file stored under: FilesPipeline.file_path ImagesPipeline.file_path
    scaffold a new project from templates: Command.run Command._copytree
    convert a shell command copied from devtools into a request: curl_to_request_kwargs Request.from_curl
    rebuild a serialized request: request_from_dict
    read rows from comma separated data: csviter CSVFeedSpider.parse_rows
    stream through a huge xml document node by node: xmliter_lxml xmliter
    detect callbacks that both yield and return something: is_generator_with_return_value warn_on_generator_with_return_value
    remove duplicates from a list keeping the order: unique
    find a free port in a range to bind: listen_tcp
    await a twisted result from asyncio code: deferred_to_future maybe_deferred_to_future
    limit how many callables run at once: parallel parallel_async
    report objects still alive to hunt leaks: format_live_refs print_live_refs MemoryDebugger
    does the terminal understand ansi escapes: _tty_supports_color
    create missing remote directories: ftp_makedirs_cwd
    filter out responses with unsuccessful status codes: HttpErrorMiddleware
    restrict the crawl to the allowed domains: OffsiteMiddleware
    follow a redirect written in an html tag: MetaRefreshMiddleware get_meta_refresh
    add basic credentials to outgoing requests: HttpAuthMiddleware request_authenticate
    keep spider variables between paused and resumed jobs: SpiderState
    handle brotli or zstd encoded bodies: HttpCompressionMiddleware _unbrotli _unzstd
    should this href be followed given the allow and deny patterns: LxmlLinkExtractor._link_allowed LxmlLinkExtractor.matches
    close an http2 connection that has been idle too long: H2ClientProtocol.timeoutConnection
    send the request body within the flow control window: Stream.send_data
    only log when the certificate does not match the host: ScrapyClientTLSOptions
    randomize the pause between downloads: Slot.download_delay
    log an exception raised in a callback: Scraper.handle_spider_error LogFormatter.spider_error
    order the middlewares by their priority numbers: build_component_list
    make a string usable as a directory name: _path_safe
    serialize dates and decimals to json: ScrapyJSONEncoder
    temporarily override environment variables: set_environ
    import every submodule of a package recursively: walk_modules
    send output of print statements to the log: StreamLogger configure_logging
- npm: undici@6.19.8
  folder: lib
  questions:
    exponential backoff before trying a request again: RetryHandler.[kRetryHandlerDefaultRetry]
    choose a server by weighted round robin: BalancedPool.[kGetDispatcher]
    which hosts bypass the proxy: EnvHttpProxyAgent.#shouldProxy EnvHttpProxyAgent.#parseNoProxy
    strip credentials when redirected to a different origin: shouldRemoveHeader cleanRequestHeaders httpRedirectFetch
    open a tcp or tls socket: buildConnector
    reuse tls sessions: WeakSessionCache SimpleSessionCache
    how many bytes are in the payload: bodyLength
    load the wasm http parser: lazyllhttp
    fail when the server takes too long to send headers: onParserTimeout
    serialize the request line and headers onto the socket: writeH1
    write a piece of the body with chunked transfer encoding: AsyncWriter.write
    server tells us it is shutting the http2 session down: onHTTP2GoAway
    throw away the response body without reading it: BodyReadable.dump DumpHandler createDumpInterceptor
    append query parameters to a path: buildURL
    get the name for SNI: getServerName
    local and remote address and port of a connection: getSocketInfo
    chain several interceptors together: Dispatcher.compose
    replace the default agent for the whole process: setGlobalDispatcher
    resume a partial download after a connection error: RetryHandler.onError RetryHandler.onHeaders
    fail the test if some mocks were never used: MockAgent.assertNoPendingInterceptors
    allow real network calls to some hosts in tests: MockAgent.enableNetConnect checkNetConnect
    make a fake response arrive late: MockScope.delay
    find the stub that fits a request: getMockDispatch
    simulate a failure for an intercepted call: MockInterceptor.replyWithError
    print unused mocks as a table: PendingInterceptorsFormatter
    compare stored request using the Vary header: Cache.#requestMatchesCachedItem
    store a response in the cache: Cache.put
    expire a cookie so the browser forgets it: deleteCookie
    read Max-Age, SameSite and Secure of a cookie: parseUnparsedAttributes
    turn a cookie object into header text: stringify
    connect again after a server sent events stream drops: EventSource.#reconnect
    split an SSE line into field and value: EventSourceStream.parseLine
    turn a string, blob or form into a stream and content type: extractBody
    tee the stream so it can be read twice: cloneBody
    check whether the body was already read or is locked: bodyUnusable
    decode inline base64 data urls: dataURLProcessor forgivingBase64
    unescape %20 sequences: percentDecode stringPercentDecode
    split a content type into type, subtype and parameters: parseMIMEType
    parse an uploaded form with files: multipartFormDataParser
    trim whitespace around a header value: headerValueNormalize
    headers in alphabetical order: HeadersList.toSortedArray Headers.[kHeadersSortedMap]
    give up after twenty redirects: httpRedirectFetch
    handle blob, file and about urls: schemeFetch
    decompress gzip and brotli responses: httpNetworkFetch.dispatch.onHeaders
    record performance entries for a finished fetch: finalizeAndReportTiming
    hide headers of an opaque or cors response: filterResponse makeFilteredResponse
    refuse to connect to dangerous ports: requestBadPort
    verify subresource integrity hashes: bytesMatch
    prefer sha512 over weaker digests: getStrongestMetadata
    is this a secure context such as localhost: isURLPotentiallyTrustworthy
    do two urls share scheme, host and port: sameOrigin
    set the Sec-Fetch-Mode header: appendFetchMetadata
    work out what Referer to send: determineRequestsReferrer
    throw if too few parameters were passed: webidl.argumentLengthCheck
    guard against calling a method on the wrong kind of object: webidl.brandCheck
    map a charset label to its canonical name: getEncoding
    detect utf-16 from the byte order mark: BOMSniffing
    concatenate several byte arrays into one: combineByteSequences
    perform the websocket opening handshake: establishWebSocketConnection
    mask the payload of an outgoing message: WebsocketFrameSend.createFrame
    reply to a ping with a pong: ByteParser.parseControlFrame
    inflate compressed websocket messages: PerMessageDeflate
    get the code and reason from a closing frame: ByteParser.parseCloseBody
    deliver an incoming text or binary message to listeners: websocketMessageReceived
    keep outgoing messages in order while a blob is read: SendQueue
    cancel a request when its AbortController fires: addSignal abort buildAbort
    raise an error with the payload for 4xx and 5xx: getResolveErrorBodyCallback
    reject invalid or forbidden request headers: processHeader
    create another client if all are busy and the limit allows: Pool.[kGetDispatcher]
    fast case insensitive lookup of well known header names: TstNode TernarySearchTree headerNameToString
- npm: "@capacitor/android@6.1.2"
  folder: capacitor/src/main/java/com/getcapacitor
  questions:
    check that the system browser engine is recent enough: Bridge.isMinimumWebViewInstalled
    open external links in another app: Bridge.launchIntent
    detect that the app was updated since the last launch: Bridge.isNewBinary
    enable javascript and dom storage: Bridge.initWebView
    run a snippet of script in the page: Bridge.eval
    keep the pending call when the OS kills the activity: Bridge.saveInstanceState Plugin.saveInstanceState Bridge.restoreInstanceState
    tell plugins that the app went to the background: Bridge.onPause Bridge.onStop
    add the built in plugins at startup: Bridge.registerAllPlugins
    show a native dialog with ok and cancel: BridgeWebChromeClient.onJsConfirm
    ask the user to type some text in a popup: BridgeWebChromeClient.onJsPrompt
    page wants to know the user's location: BridgeWebChromeClient.onGeolocationPermissionsShowPrompt
    take a photo for a file input: BridgeWebChromeClient.showImageCapturePicker BridgeWebChromeClient.showMediaCaptureOrFilePicker
    record a movie with the camera: BridgeWebChromeClient.showVideoCapturePicker
    forward browser log output to logcat: BridgeWebChromeClient.onConsoleMessage
    grant the page access to the microphone: BridgeWebChromeClient.onPermissionRequest
    what happens when the renderer crashes: BridgeWebViewClient.onRenderProcessGone WebViewListener.onRenderProcessGone
    show the error page when loading fails: BridgeWebViewClient.onReceivedError BridgeWebViewClient.onReceivedHttpError
    read the settings json bundled with the app: CapConfig.loadConfigFromAssets CapConfig.loadFromAssets CapConfig.loadDefault
    refuse protocols such as ftp for the local server: CapConfig.validateScheme
    handle hardware keyboard input: CapacitorWebView.dispatchKeyEvent CapacitorWebView.onCreateInputConnection
    resolve a content uri to a real path: FileUtils.getFileUrlForUri
    locate a file on the sd card: FileUtils.getPathToNonPrimaryVolume
    generate the javascript stub for a native method: JSExport.generateMethodJS JSExport.getPluginJS
    insert our script tag into the html head: JSInjector.getInjectedStream
    receive a call coming from the web side: MessageHandler.postMessage
    send the result of a call back to javascript: MessageHandler.sendResponseMessage
    emit an event to subscribers: Plugin.notifyListeners
    replay events that fired before anybody subscribed: Plugin.sendRetainedArgumentsForEvent
    unsubscribe everybody: Plugin.removeAllListeners
    is the permission listed in the manifest: Plugin.isPermissionDeclared PermissionHelper.hasDefinedPermission PermissionHelper.hasDefinedPermissions Plugin.hasDefinedPermissions
    remember that the user said never ask again: Bridge.validatePermissions
    fail the promise with a message and a code: PluginCall.reject
    let a callback be resolved more than once: PluginCall.setKeepAlive
    find annotated methods by reflection: PluginHandle.indexMethods Plugin.initializeActivityLaunchers
    instantiate a plugin class: PluginHandle.load PluginHandle.loadInstance
    read the list of installed plugins from a file: PluginManager
    route a url with wildcards to its handler: UriMatcher.match UriMatcher.addURI
    serve index.html for single page app routes: WebViewLocalServer.handleLocalRequest
    guess the content type from the file extension: WebViewLocalServer.getMimeType
    text for an http status such as Not Found: WebViewLocalServer.getReasonPhraseFromResponseCode
    fetch html from a remote dev server and inject the bridge: WebViewLocalServer.handleProxyRequest
    delay opening a stream until it is first read: WebViewLocalServer.LazyInputStream
    serve the web app from a directory on disk: WebViewLocalServer.hostFiles Bridge.setServerBasePath
    remember the web root across restarts: WebView.persistServerBasePath
    wipe all cookies of a site: CapacitorCookies.clearCookies
    fall back to the app's url when a cookie has no domain: CapacitorCookieManager.getSanitizedDomain
    cancel running requests on shutdown: CapacitorHttp.handleOnDestroy
    download a remote file to a temporary location: AssetUtil.getUriFromRemote
    load a bitmap for a notification: AssetUtil.getIconFromUri
    strip the directory and extension from a file name: AssetUtil.getBaseName AssetUtil.getResourceBaseName
    look up the numeric id of a drawable: AssetUtil.getResId
    upload multipart with boundaries: CapacitorHttpUrlConnection.writeFormDataRequestBody
    send the device's locale in a header: CapacitorHttpUrlConnection.buildDefaultAcceptLanguageProperty CapacitorHttpUrlConnection.setDefaultRequestProperties
    certificate pinning: CapacitorHttpUrlConnection.setSSLSocketFactory HttpRequestHandler.isDomainExcludedFromSSL
    how long to wait for the server to accept: CapacitorHttpUrlConnection.setConnectTimeout
    build the query string: HttpRequestHandler.HttpURLConnectionBuilder.setUrlParams HttpRequestHandler.HttpURLConnectionBuilder.addUrlParam
    encode a binary response as text: HttpRequestHandler.readStreamAsBase64
    decode the body according to the requested response type: HttpRequestHandler.readData
    compare a hostname with a wildcard pattern: HostMask
    walk a dotted key through nested json: JSONUtils.getDeepestObject JSONUtils.getDeepestKey
    convert a hex string with alpha to a colour: WebColor
    create a unique identifier for this installation: AppUUID.generateUUID AppUUID.regenerateAppUUID AppUUID.getAppUUID
    which permissions are missing from the manifest: PermissionHelper.getUndefinedPermissions
    handle a deep link while already running: Bridge.onNewIntent BridgeActivity.onNewIntent Plugin.handleOnNewIntent
    react to screen rotation: Bridge.onConfigurationChanged BridgeActivity.onConfigurationChanged Plugin.handleOnConfigurationChanged
    which sites may talk to the native side: Bridge.setAllowedOriginRules
    dispatch a call to a plugin on a background thread: Bridge.callPluginMethod
    go fullscreen for a video: BridgeWebChromeClient.onShowCustomView
    open a raw resource by its uri: AndroidProtocolHandler.openResource
    stop javascript timers while in the background: MockCordovaWebViewImpl.setPaused MockCordovaWebViewImpl.handlePause
