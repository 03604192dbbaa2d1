import { PAYONCE } from './payonce-setup';
import { serve } from './serve';

void serve(PAYONCE);
